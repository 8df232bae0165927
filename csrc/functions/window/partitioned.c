/* The functions that stand in FROM. The binder plans them: see binder/bind_partitioned.c. */
#include "functions/window.h"

const HlFunction hl_partitioned_functions[] = {
    {
        .signature = "matchpath(pattern const string, symbols_then_select_list any...) -> ?",
        .flags = HL_FUNCTION_PARTITIONED | HL_FUNCTION_SEES_NULLS,
        .window = &(const HlWindowDef){.follows_path = true},
        .summary = "Stands in FROM, and gives a row for each row at which a pattern starts. Each "
                   "symbol is a name and a condition. In the select list, tpath is the array of "
                   "the rows that matched.",
        .example = {"m.x, m.n FROM matchpath(ON (SELECT explode(array(1, 7, 8, 2)) AS x) t "
                    "ORDER BY x arg1('LOW+.HIGH'), arg2('LOW'), arg3(x < 5), arg4('HIGH'), "
                    "arg5(x > 5), arg6('x, size(tpath) AS n')) m",
                    "1\t3\n2\t2"},
    },
    {
        .signature = "noop(ignored any...) -> ?",
        .aliases = "noopstreaming noopwithmap noopwithmapstreaming",
        .flags = HL_FUNCTION_PARTITIONED,
        .summary =
            "Stands in FROM, and gives its input's rows, a partition at a time and in order.",
        .example = {"n.x FROM noop(ON (SELECT explode(array(7, 5)) AS x) t ORDER BY x) n", "5\n7"},
    },
    {0},
};
