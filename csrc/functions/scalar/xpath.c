/* XPath 1.0, by libxml2. Nothing is read but the argument. */
#include <libxml/parser.h>
#include <libxml/xpathInternals.h>

#include "base/library.h"
#include "base/thread.h"
#include "functions/memo.h"
#include "functions/row.h"
#include "types/digits.h"

#define XML(function) HL_IMPORTED(&xml, function)

enum { MAX_OPERATIONS = 200000000 };

static HlLibrary xml = {HL_SONAME_xml2};

typedef struct {
    xmlParserCtxt *parser;
    xmlXPathContext *context;
    HlMemo memo;
    xmlXPathCompExpr *expression; /* Null if the path is malformed. */
    xmlDoc *document;
    xmlXPathObject *result;
} State;

static void free_row(State *state) {
    XML(xmlXPathFreeObject)(state->result);
    XML(xmlFreeDoc)(state->document);
    state->result = NULL;
    state->document = NULL;
}

static void free_state(void *resource) {
    State *state = resource;
    free_row(state);
    XML(xmlXPathFreeContext)(state->context);
    XML(xmlFreeParserCtxt)(state->parser);
}

static void free_expression(void *expression) { XML(xmlXPathFreeCompExpr)(expression); }

/* Without a handler, libxml2 prints each error. Its parameter's type depends on the version. */
static void ignore_error(void) {}

/* XPath's name(), which has the prefix that forget_namespaces has put aside. */
static void push_name(xmlXPathParserContext *parser, int argument_count) {
    const xmlNode *node = parser->context->node;
    xmlNodeSet *nodes = argument_count ? XML(xmlXPathPopNodeSet)(parser) : NULL;
    if (argument_count) {
        node = xmlXPathNodeSetItem(nodes, 0);
    }
    bool has_name = node && (node->type == XML_ELEMENT_NODE || node->type == XML_ATTRIBUTE_NODE ||
                             node->type == XML_PI_NODE);
    const xmlChar *name = has_name && node->_private ? node->_private : NULL;
    XML(valuePush)(parser, XML(xmlXPathNewString)(has_name && !name ? node->name : name));
    XML(xmlXPathFreeNodeSet)(nodes);
}

static xmlXPathFunction find_function(void *, const xmlChar *name, const xmlChar *) {
    return hl_text_equals((const char *)name, "name") ? push_name : NULL;
}

static HlStatus open_xpath(HlCall *call) {
    static HlOnce once = HL_ONCE_INIT;
    State *state = call->state = HL_NEW(call->lasting, State);
    HL_TRY(hl_library_load(&xml, call->err));
    hl_once(&once, XML(xmlInitParser));
    *state = (State){XML(xmlNewParserCtxt)(), XML(xmlXPathNewContext)(NULL)};
    hl_arena_defer(call->lasting, free_state, state);
    if (!state->parser || !state->context) {
        return hl_fail(call->err, HL_ERROR_MEMORY, "libxml2 is out of memory");
    }
    state->context->error = (xmlStructuredErrorFunc)ignore_error;
    state->context->opLimit = MAX_OPERATIONS;
    XML(xmlXPathRegisterFuncLookup)(state->context, find_function, NULL);
    return HL_OK;
}

/* Xerces keeps an element's attributes in the order of their names. */
static void sort_attributes(xmlNode *element) {
    xmlAttr *unsorted = element->properties;
    element->properties = NULL;
    while (unsorted) {
        xmlAttr *attribute = unsorted;
        xmlAttr *previous = NULL;
        xmlAttr **place = &element->properties;
        unsorted = attribute->next;
        while (*place && strcmp((const char *)(*place)->name, (const char *)attribute->name) < 0) {
            previous = *place;
            place = &previous->next;
        }
        attribute->prev = previous;
        attribute->next = *place;
        if (*place) {
            (*place)->prev = attribute;
        }
        *place = attribute;
    }
}

/* Hive's parser knows nothing of namespaces, so a path finds an element by its local name. The
 * parser has limited the depth. */
static void forget_namespaces(xmlNode *first) {
    for (xmlNode *node = first; node; node = node->next) {
        if (node->type == XML_ELEMENT_NODE || node->type == XML_ATTRIBUTE_NODE) {
            const char *colon = strchr((const char *)node->name, ':');
            node->_private = (void *)XML(xmlDictQLookup)(
                node->doc->dict, node->ns ? node->ns->prefix : NULL, node->name);
            if (colon) {
                XML(xmlNodeSetName)(node, (const xmlChar *)colon + 1);
            }
            node->ns = NULL;
        }
        if (node->type == XML_ELEMENT_NODE) {
            sort_attributes(node);
            forget_namespaces((xmlNode *)node->properties);
            forget_namespaces(node->children);
        }
    }
}

static HlStatus parse_document(HlCall *call, HlString text, int options) {
    State *state = call->state;
    free_row(state);
    state->document =
        XML(xmlCtxtReadMemory)(state->parser, text.data, (int)text.length, NULL, "UTF-8",
                               XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_IGNORE_ENC |
                                   XML_PARSE_NOERROR | XML_PARSE_NOWARNING | options);
    if (!state->document) {
        const xmlError *error = XML(xmlCtxtGetLastError)(state->parser);
        HlString cause = hl_string_trim(hl_string(error && error->message ? error->message : ""));
        return hl_call_fail(call, "malformed XML: %.*s", HL_STRING_ARGS(cause));
    }
    return HL_OK;
}

/* Expanding entities would load the external ones, so a first pass makes sure that there are none.
 */
static HlStatus read_document(HlCall *call, HlString text) {
    State *state = call->state;
    HL_TRY(parse_document(call, text, 0));
    const xmlDtd *declarations = state->document->intSubset;
    for (const xmlNode *node = declarations ? declarations->children : NULL; node;
         node = node->next) {
        if (node->type == XML_ENTITY_DECL &&
            ((const xmlEntity *)node)->etype != XML_INTERNAL_GENERAL_ENTITY) {
            return hl_fail(
                call->err, HL_ERROR_UNSUPPORTED,
                "hivelite does not read XML that declares external or parameter entities");
        }
    }
    if (declarations && declarations->entities) {
        HL_TRY(parse_document(call, text, XML_PARSE_NOENT));
    }
    forget_namespaces(state->document->children);
    return HL_OK;
}

/* A name with a prefix finds nothing in Hive, where libxml2 would refuse the path. */
static void declare_prefixes(State *state) {
    HlString rest = state->memo.key;
    for (HlString before; hl_string_split(&rest, ':', &before) && rest.data;) {
        size_t start = before.length;
        while (start > 0 && !strchr(" /@([|,=<>+", before.data[start - 1])) {
            start--;
        }
        const char *prefix = hl_string_to_text(state->memo.arena, hl_string_skip(before, start));
        XML(xmlXPathRegisterNs)(state->context, (const xmlChar *)prefix,
                                (const xmlChar *)"unknown");
    }
}

/* Leaves the result null if an argument is empty or the path is malformed. */
static HlStatus evaluate(HlRow *row) {
    State *state = row->call->state;
    HL_TRY(hl_environment_poll(row->call->binding->environment, false, row->call->err));
    free_row(state);
    state->context->opCount = 0;
    state->context->doc = NULL;
    if (hl_memo_update(&state->memo, row->call, hl_arg_string(row, 1))) {
        declare_prefixes(state);
        state->expression =
            XML(xmlXPathCtxtCompile)(state->context, (const xmlChar *)state->memo.key.data);
        hl_arena_defer(state->memo.arena, free_expression, state->expression);
    }
    if (!state->expression || hl_arg_string(row, 0).length == 0) {
        return HL_OK;
    }
    HL_TRY(read_document(row->call, hl_arg_string(row, 0)));
    state->context->doc = state->document;
    state->context->node = (xmlNode *)state->document;
    state->result = XML(xmlXPathCompiledEval)(state->expression, state->context);
    if (!state->result) {
        return hl_call_fail(row->call,
                            state->context->opCount >= MAX_OPERATIONS
                                ? "'%s' was stopped because it takes too long"
                                : "Invalid expression '%s'",
                            state->memo.key.data);
    }
    return HL_OK;
}

static HlStatus string_row(HlRow *row) {
    State *state = row->call->state;
    HL_TRY(evaluate(row));
    if (state->result && state->result->type == XPATH_NUMBER &&
        __builtin_isfinite(state->result->floatval)) {
        HlDigits digits = hl_digits_of_double(state->result->floatval);
        hl_buffer_append(hl_row_buffer(row), "-", state->result->floatval < 0);
        hl_digits_write(&digits,
                        (HlDigitLayout){.whole = 1, .fraction = hl_digits_fraction_length(&digits)},
                        &row->call->buffer);
        return hl_return_buffer(row);
    }
    state->result = state->result ? XML(xmlXPathConvertString)(state->result) : NULL;
    return state->result && state->result->stringval
               ? hl_return_copy(row, hl_string((const char *)state->result->stringval))
               : hl_return_null(row);
}

static HlStatus string_batch(HlCall *call) { return hl_each_row(call, string_row); }

/* But for xpath_string, Hive's functions throw where others would give NULL. */
static HlStatus evaluate_without_nulls(HlRow *row) {
    return hl_arg_is_null(row, 0) || hl_arg_is_null(row, 1)
               ? hl_call_fail(row->call, "an argument is NULL, which Hive refuses here")
               : evaluate(row);
}

static HlStatus scalar_row(HlRow *row) {
    const State *state = row->call->state;
    HlTypeKind kind = hl_result_type(row)->kind;
    HL_TRY(evaluate_without_nulls(row));
    if (!state->result) {
        return hl_call_fail(row->call,
                            state->expression ? "the XML is empty" : "Invalid expression '%s'",
                            state->memo.key.data);
    }
    if (kind == HL_BOOLEAN) {
        return hl_return_boolean(row, XML(xmlXPathCastToBoolean)(state->result));
    }
    double number = XML(xmlXPathCastToNumber)(state->result);
    if (kind == HL_FLOAT || kind == HL_DOUBLE) {
        return hl_return_double(row, kind == HL_FLOAT ? (float)number : number);
    }
    return hl_return_integer(row, hl_double_to_integer(number, kind));
}

static HlStatus scalar_batch(HlCall *call) { return hl_each_row(call, scalar_row); }

/* As the DOM's nodeValue, which an element lacks. */
static const char *node_value(const xmlNode *node) {
    if (node->type == XML_ATTRIBUTE_NODE) {
        return node->children ? (const char *)node->children->content : "";
    }
    return node->type == XML_TEXT_NODE || node->type == XML_COMMENT_NODE ||
                   node->type == XML_PI_NODE
               ? (const char *)node->content
               : NULL;
}

static HlStatus nodes_row(HlRow *row) {
    const State *state = row->call->state;
    size_t entry = 0;
    HL_TRY(evaluate_without_nulls(row));
    HL_TRY(hl_return_list(row, 0, &entry));
    if (state->result && state->result->type != XPATH_NODESET) {
        return hl_call_fail(row->call, "'%s' does not select nodes", state->memo.key.data);
    }
    const xmlNodeSet *nodes = state->result ? state->result->nodesetval : NULL;
    for (int i = 0; nodes && i < nodes->nodeNr; i++) {
        const char *value = node_value(nodes->nodeTab[i]);
        if (value) {
            HL_TRY(hl_return_entry(row, &entry));
            HL_TRY(hl_call_store_copy(row->call, &row->call->result->children[0], entry,
                                      hl_string(value)));
        }
    }
    return HL_OK;
}

static HlStatus nodes_batch(HlCall *call) { return hl_each_row(call, nodes_row); }

const HlFunction hl_xpath_functions[] = {
    {
        .signature = "xpath(xml ~string, path ~string) -> array<string>",
        .flags = HL_FUNCTION_SEES_NULLS,
        .open = open_xpath,
        .run = nodes_batch,
        .summary = "The values of the text and attribute nodes that an XPath selects.",
        .example = {"xpath('<a><b>1</b><b>2</b></a>', 'a/b/text()')", "[\"1\",\"2\"]"},
    },
    {
        .signature = "xpath_string(xml string, path string) -> string",
        .open = open_xpath,
        .run = string_batch,
        .summary = "An XPath's value as a string: the text of the first node, if it selects some.",
        .example = {"xpath_string('<a><b id=\"x\"/></a>', '//@id')", "x"},
    },
    {
        .signature = "xpath_boolean(xml string, path string) -> boolean",
        .flags = HL_FUNCTION_SEES_NULLS,
        .open = open_xpath,
        .run = scalar_batch,
        .summary = "An XPath's value as a boolean: true if it selects any node.",
        .example = {"xpath_boolean('<a><b/></a>', 'a/c')", "false"},
    },
    {
        .signature = "xpath_short(xml string, path string) -> smallint",
        .flags = HL_FUNCTION_SEES_NULLS,
        .open = open_xpath,
        .run = scalar_batch,
        .summary = "An XPath's value as a SMALLINT; 0 if it is not a number.",
        .example = {"xpath_short('<a>7</a>', 'a')", "7"},
    },
    {
        .signature = "xpath_int(xml string, path string) -> int",
        .flags = HL_FUNCTION_SEES_NULLS,
        .open = open_xpath,
        .run = scalar_batch,
        .summary = "An XPath's value as an INT; 0 if it is not a number.",
        .example = {"xpath_int('<a><b/><b/></a>', 'count(a/b)')", "2"},
    },
    {
        .signature = "xpath_long(xml string, path string) -> bigint",
        .flags = HL_FUNCTION_SEES_NULLS,
        .open = open_xpath,
        .run = scalar_batch,
        .summary = "An XPath's value as a BIGINT; 0 if it is not a number.",
        .example = {"xpath_long('<a>7</a>', 'a * 1000000000')", "7000000000"},
    },
    {
        .signature = "xpath_float(xml string, path string) -> float",
        .flags = HL_FUNCTION_SEES_NULLS,
        .open = open_xpath,
        .run = scalar_batch,
        .summary = "An XPath's value as a FLOAT; NaN if it is not a number.",
        .example = {"xpath_float('<a>1</a>', 'a div 3')", "0.33333334"},
    },
    {
        .signature = "xpath_double(xml string, path string) -> double",
        .aliases = "xpath_number",
        .flags = HL_FUNCTION_SEES_NULLS,
        .open = open_xpath,
        .run = scalar_batch,
        .summary = "An XPath's value as a DOUBLE; NaN if it is not a number.",
        .example = {"xpath_double('<a><b>1</b><b>2.5</b></a>', 'sum(a/b)')", "3.5"},
    },
    {0},
};
