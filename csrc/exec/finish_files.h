/* The end of a write, in which threads share out the files. */
#pragma once

#include "exec/execution.h"
#include "storage/table_writer.h"

HlStatus hl_finish_files(HlExecution *execution, HlTableWriter *writer, HlError *err);
