from hivelite import hive


def test_keys_differ_across_statements_and_connections(tmp_path):
    for _ in range(2):
        with hive.Connection(warehouse=str(tmp_path)) as connection:
            cursor = connection.cursor()
            cursor.execute(
                "CREATE TABLE IF NOT EXISTS people (id BIGINT DEFAULT surrogate_key(), name STRING)"
            )
            cursor.execute("INSERT INTO people (name) VALUES ('a'), ('b'), ('c')")
            cursor.execute("INSERT INTO people SELECT surrogate_key(), name FROM people LIMIT 2")
            cursor.execute("SELECT count(*), count(DISTINCT id) FROM people")
            counts = cursor.fetchone()
    assert counts == (10, 10)
