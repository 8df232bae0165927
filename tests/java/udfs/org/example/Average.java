package org.example;

import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;

public class Average extends UDAF {
    public static class State {
        private long count;
        private double sum;
    }

    public static class Evaluator implements UDAFEvaluator {
        private State state = new State();

        @Override
        public void init() {
            state = new State();
        }

        public boolean iterate(Double value) {
            if (value != null) {
                state.count++;
                state.sum += value;
            }
            return true;
        }

        public State terminatePartial() { return state.count == 0 ? null : state; }

        public boolean merge(State other) {
            if (other != null) {
                state.count += other.count;
                state.sum += other.sum;
            }
            return true;
        }

        public Double terminate() { return state.count == 0 ? null : state.sum / state.count; }
    }
}
