package hivelite;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/** Stack traces, cut down to the user's frames so that every cause fits in an error's message. */
final class Failures {
    private static final int MAX_CAUSES = 4;
    private static final int MAX_FRAMES = 24;
    private static final int MAX_MESSAGE_LENGTH = 700;

    private Failures() {}

    static String describe(Throwable failure) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable one = failure; one != null && !causes.contains(one); one = one.getCause()) {
            if (!(one instanceof InvocationTargetException)) {
                causes.add(one);
            }
        }
        causes = causes.subList(Math.max(0, causes.size() - MAX_CAUSES), causes.size());
        StringBuilder text = new StringBuilder();
        for (Throwable cause : causes) {
            String line = cause.toString();
            text.append(text.isEmpty() ? "" : "\nCaused by: ");
            text.append(line, 0, Math.min(line.length(), MAX_MESSAGE_LENGTH));
            appendFrames(text, cause.getStackTrace(), MAX_FRAMES / causes.size());
        }
        if (causes.get(causes.size() - 1) instanceof ClassNotFoundException missing) {
            text.append("\nNo jar has the class ").append(missing.getMessage());
            text.append(": add its jar with ADD JAR, before CREATE FUNCTION.");
        }
        return text.toString();
    }

    private static void appendFrames(StringBuilder text, StackTraceElement[] frames, int limit) {
        int shown = 0;
        for (StackTraceElement frame : frames) {
            String owner = frame.getClassName();
            if (owner.startsWith("hivelite.") && shown > 0) {
                return;
            }
            if (!owner.startsWith("jdk.internal.") && !owner.startsWith("java.lang.reflect.")) {
                if (shown++ == limit) {
                    text.append("\n\t...");
                    return;
                }
                text.append("\n\tat ").append(frame);
            }
        }
    }
}
