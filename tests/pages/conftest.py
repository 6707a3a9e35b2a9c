def pytest_addoption(parser):
    parser.addoption(
        "--rewrite", action="store_true", help="write what each page gives as its expected JSON"
    )
