package udf;

import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.io.Text;

public final class lower extends UDF {
    public Text evaluate(Text text) {
        return text == null ? null : new Text(text.toString().toLowerCase());
    }
}
