/* What the engine and the JVM say to each other. Conversation.java is the other side.
 *
 * Numbers are in the machine's byte order, and a string is a 32-bit length and its bytes. A row is
 * its arguments that are not constants, each as values.h describes. */
#pragma once

enum {
    /* The function -> its kind and flags, a byte each, and then its summary. Python asks this. */
    HL_JAVA_DESCRIBE = 'd',
    /* The function, the asking thread, whether it is windowed, the settings, and each argument's
     * type and constant value -> the result's type. It starts every other conversation. */
    HL_JAVA_OPEN = 'o',
    HL_JAVA_EVALUATE = 'e',  /* A count of rows -> a value for each. */
    HL_JAVA_ITERATE = 'i',   /* A count of rows, each after its group -> nothing. */
    HL_JAVA_TERMINATE = 't', /* A count of groups -> a value for each. */
    /* A count of rows -> for each, its output rows, each after a 1, and then a 0. */
    HL_JAVA_PROCESS = 'p',
    HL_JAVA_FINISH = 'f', /* Nothing -> the output rows of close(), in the same way. */
    HL_JAVA_CLOSE = 'c',  /* Nothing -> nothing, once the function's close() has run. */
    HL_JAVA_FORGET = 'x', /* The same without close(), which Hive's compiler never calls. */
};

/* A reply is one or more frames, cut between values, that each start with one of these. While the
 * JVM works it also sends empty frames, to learn whether anyone is still listening. */
enum { HL_JAVA_LAST, HL_JAVA_MORE, HL_JAVA_FAILURE /* Its message follows. */ };
