/* The methods of the JDK that reflect and reflect2 can call without a JVM. */
#pragma once

#include "functions/function.h"

typedef struct HlJavaMethod {
    /* A static method is named after its class. An instance method has no class in its name, and
     * takes its object first. Arguments are never converted to fit. */
    const char *signature;
    HlKernel run;
    const void *data;
    const char *builtin; /* Runs in place of `run`; with its own data, unless some is given. */
    size_t state_size;
} HlJavaMethod;

/* Each ends with an entry of zeros. A static method that would throw gives NULL, as in reflect. */
extern const HlJavaMethod hl_java_number_methods[];
extern const HlJavaMethod hl_java_text_methods[];

/* The kernel of String.valueOf. */
HlStatus hl_java_to_string(HlCall *call);
