# `make demo` and `make test` set up all that they need. docs/development.rst has the rest.

PYTHON ?= python3
VENV ?= .venv
BUILD_TYPE ?= Release
ORACLE ?= ask
FUZZ ?= -max_total_time=900
export SUITE ?= ../shared/hive-suite
BIN := $(abspath $(VENV))/bin
CMAKE := cmake -S . -G Ninja -DPython_EXECUTABLE=$(BIN)/python $(if $(CI),-DHIVELITE_WERROR=ON)
C_FILES = $(shell git ls-files --cached --others --exclude-standard '*.c' '*.h' '*.cpp')
JAVA_FILES = $(shell git ls-files --cached --others --exclude-standard '*.java')
RACES := $(CURDIR)/build/races/package
SANITIZED := $(CURDIR)/build/sanitize/package

.PHONY: demo test suite oracle build bench lint format sanitize races fuzz clean

demo: build
	$(BIN)/python examples/tutorial/run.py

test: build build/java/udfs.jar
	$(BIN)/python -m pytest -n auto $(TESTS)

bench: build $(VENV)/has-bench build/tpc-generators
	$(BIN)/python -m benchmarks $(BENCH)

build/tpc-generators: | build
	$(BIN)/pip install --quiet --target $@ duckdb-extension-tpch duckdb-extension-tpcds

suite: build
	$(BIN)/python tools/check_suite.py $(SUITE)

# A JDK, Hive's jars and the tests' own UDFs.
build/java/udfs.jar: | build
	command -v javac >/dev/null && command -v mvn >/dev/null || \
		tools/install_system_packages default-jdk-headless maven
	$(BIN)/python tests/java_setup.py

# Real Hive, which needs Java 17 and Maven. See docs/oracle.rst.
oracle: build build/oracle/Oracle.class
	PYTHONPATH=tools:tests $(BIN)/python -m oracle $(ORACLE)

build/oracle/classpath: tools/oracle/hive/pom.xml
	mvn --batch-mode --quiet --file $< dependency:build-classpath -Dmdep.outputFile=$(abspath $@)
	touch $@

build/oracle/Oracle.class: tools/oracle/hive/Oracle.java build/oracle/classpath
	javac -proc:none -d $(@D) -classpath "$$(cat $(@D)/classpath)" $<

# The extension is built in place, and the environment imports the package from the checkout.
build: $(VENV)/has-test
	@test -f build/main/build.ninja || $(CMAKE) -B build/main -DCMAKE_BUILD_TYPE=$(BUILD_TYPE) \
		-DCMAKE_INSTALL_PREFIX=$(CURDIR) -DCMAKE_INSTALL_MESSAGE=NEVER
	@ninja -C build/main install
	@$(BIN)/python -m compileall -q hivelite

$(VENV)/has-system: cmake/libraries.txt tools/install_system_packages
	tools/install_system_packages
	$(PYTHON) -m venv $(VENV)
	touch $@

.PRECIOUS: $(VENV)/has-%
$(VENV)/has-%: pyproject.toml $(VENV)/has-system
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]' \
		--config-settings editable.mode=inplace --config-settings wheel.cmake=false
	touch $@

format: $(VENV)/has-lint
	$(BIN)/clang-format -i $(C_FILES) $(JAVA_FILES)
	$(BIN)/ruff check --fix --quiet --exit-zero
	$(BIN)/ruff format --quiet

lint: build build/java/udfs.jar $(VENV)/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(C_FILES) $(JAVA_FILES)
	javac -Xlint:all,-path,-classfile -Werror -proc:none -d build/java/lint \
		-classpath "$$(XDG_DATA_HOME=build/java $(BIN)/python -m hivelite java classpath)" udf_bridge/java/jvm/*.java
	$(BIN)/python tools/check_layers.py
	tools/tidy $(BIN)/clang-tidy $(filter-out %.h,$(C_FILES))

# Python itself is not instrumented, so the runtime is preloaded and leaks are left to the tests.
# At exit Python ends threads abruptly, which ASan mistakes for a fault if they have signal stacks.
sanitize: $(VENV)/has-test
	$(CMAKE) -B build/sanitize -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1' \
		-DHIVELITE_SANITIZE=address,undefined -DCMAKE_INSTALL_PREFIX=$(SANITIZED)
	rm -rf $(SANITIZED) && mkdir -p $(SANITIZED) && cp -r hivelite tests/sanitized/* $(SANITIZED)
	ninja -C build/sanitize install
	PYTHONPATH=$(SANITIZED) PYTHONSAFEPATH=1 $(BIN)/python -c 'import hivelite; assert "sanitize" in hivelite.__file__'
	LD_PRELOAD="$$(cc -print-file-name=libasan.so) $$(c++ -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:use_sigaltstack=0 \
		UBSAN_OPTIONS=print_stacktrace=1 \
		PYTHONPATH=$(SANITIZED) PYTHONSAFEPATH=1 \
		$(BIN)/pytest -n auto --capture=sys -m 'not unsanitized' $(TESTS)

# ThreadSanitizer, over the tests that use several threads. It cannot follow a fork or an exit.
# It also misreads the size of a loaded library's thread-local block, and aborts, if left to try.
races: $(VENV)/has-test
	$(CMAKE) -B build/races -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O0 -g1' \
		-DHIVELITE_SANITIZE=thread -DCMAKE_INSTALL_PREFIX=$(RACES)
	rm -rf $(RACES) && mkdir -p $(RACES) && cp -r hivelite tests/sanitized/* $(RACES)
	ninja -C build/races install
	LD_PRELOAD="$$(cc -print-file-name=libtsan.so) $$(c++ -print-file-name=libstdc++.so)" \
		TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1:intercept_tls_get_addr=0 \
		PYTHONPATH=$(RACES) PYTHONSAFEPATH=1 CONCURRENT_ROUNDS=5 \
		$(BIN)/pytest --capture=sys tests/faults/test_concurrency.py tests/sql \
		-k '(concurrency or fragmented or spilled) and not (fork or exit or processes)'

# libFuzzer, which needs Clang. See docs/reliability.rst.
fuzz: build
	tools/install_system_packages clang libclang-rt-dev llvm
	CC=clang CXX=clang++ $(CMAKE) -B build/fuzz -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1' \
		-DHIVELITE_SANITIZE=address,undefined -DHIVELITE_FUZZ=ON -DHIVELITE_WERROR=OFF
	ninja -C build/fuzz fuzzers
	PYTHONPATH=tools:tests $(BIN)/python tests/fuzz/run.py build/fuzz $(FUZZ)

clean:
	rm -rf build dist hivelite/*.so hivelite/include
