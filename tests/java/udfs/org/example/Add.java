package org.example;

import org.apache.hadoop.hive.ql.exec.UDF;

public class Add extends UDF {
    public Integer evaluate(Integer... numbers) {
        int total = 0;
        for (Integer number : numbers) {
            total += number == null ? 0 : number;
        }
        return total;
    }

    public Double evaluate(Double... numbers) {
        double total = 0;
        for (Double number : numbers) {
            total += number == null ? 0 : number;
        }
        return total;
    }
}
