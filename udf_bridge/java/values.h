/* Values as they travel to and from the JVM. Readers.java and Writers.java are the other side.
 *
 * A value is a 0 for NULL, or a 1 and then: a byte for a boolean; 8 bytes for an integer or a
 * floating-point number; a count and the entries for an array or a map; the fields of a struct; a
 * union's tag byte and value; and a string for all others. So decimals and times travel as their
 * text, which Hive converts to whichever classes its version has for them. */
#pragma once

#include "java/channel.h"

int hl_java_put_value(HlUdfCall *call, HlJavaChannel *channel, const HlColumn *column, size_t row);
int hl_java_take_value(HlUdfCall *call, HlJavaChannel *channel, HlColumn *column, size_t row);
