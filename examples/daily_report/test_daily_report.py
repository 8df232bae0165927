from pathlib import Path

HERE = Path(__file__).parent


def parse_agent(text: str):
    return {"browser": text.partition("/")[0], "is_bot": "bot" in text}


def view(visitor, user_agent, day="2024-03-01", **params):
    return {"visitor": visitor, "user_agent": user_agent, "day": day, "params": params}


def test_bots_and_other_days_are_left_out(hive_warehouse):
    agent = "struct<browser:string,is_bot:boolean>"
    hive_warehouse.stub("com.example.udf.ParseAgent", parse_agent, returns=agent)
    hive_warehouse.run(HERE / "schema.hql", variables={"db": "web"})
    spring = [view(visitor, "Firefox/123", utm_campaign="spring") for visitor in (1, 1, 2)]
    others = [view(3, "Safari/17"), view(4, "Crawlbot/2"), view(5, "Safari/17", "2024-03-02")]
    hive_warehouse.insert("web.page_views", spring + others)

    hive_warehouse.run(HERE / "report.hql", variables={"db": "web", "day": "2024-03-01"})

    report = "/reports/campaigns/2024-03-01"
    assert hive_warehouse.lines(report) == ["spring,Firefox,2", "none,Safari,1"]
    assert [file.name for file in hive_warehouse.path(report).iterdir()] == ["000000_0.gz"]
