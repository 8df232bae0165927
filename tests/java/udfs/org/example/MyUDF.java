package org.example;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.io.LongWritable;

@Description(name = "describe", value = "_FUNC_(x) - says which overload took x",
             extended = "Example: _FUNC_(1)")
public class MyUDF extends UDF {
    public String evaluate() { return "nothing"; }

    public String evaluate(String text) { return "String " + text; }

    public String evaluate(Integer number) { return "Integer " + number; }

    public String evaluate(LongWritable number) { return "LongWritable " + number; }

    public String evaluate(Double number) { return "Double " + number; }

    public boolean evaluate(boolean flag, int number) { return flag && number > 0; }

    public Map<String, Integer> evaluate(List<String> words) {
        Map<String, Integer> lengths = new TreeMap<>();
        words.forEach(word -> lengths.put(word, word.length()));
        return lengths;
    }
}
