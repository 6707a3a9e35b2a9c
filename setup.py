"""Maps the top-level spiders/ and pipelines/ folders into the topkcrawl package."""

import sys

from setuptools import find_packages, setup

DATA_KINDS = ("css", "gz", "html", "js", "json", "md", "npz", "svg", "toml", "tsv", "txt")

setup(
    packages=[*find_packages(include=["topkcrawl*"]), "topkcrawl.spiders", "topkcrawl.pipelines"],
    py_modules=["scrapyd_settings"] if "bdist_egg" in sys.argv else [],
    package_dir={
        "topkcrawl": "topkcrawl",
        "topkcrawl.spiders": "spiders",
        "topkcrawl.pipelines": "pipelines",
    },
    package_data={
        "topkcrawl": ["py.typed", "**/LICENSE*", "**/NOTICE*"]
        + [f"**/*.{kind}" for kind in DATA_KINDS]
    },
    include_package_data=False,
)
