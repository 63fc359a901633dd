import subprocess


def test_the_cpp_example_prints_its_answers(tmp_path):
    printed = subprocess.check_output(["shop_example", tmp_path / "shop.hy"], text=True)
    assert printed == "age of 8: 45\ntaste of 7: 0.5 0.5\n"


def test_the_service_answers_while_it_takes_every_purchase(tmp_path):
    printed = subprocess.check_output(["service_example", tmp_path / "shop.hy"], text=True)
    lookups, *rest = printed.splitlines()
    assert int(lookups.removeprefix("lookups: ")) >= 2
    assert rest == ["purchases: 20000", "taste of 7: 48"]
