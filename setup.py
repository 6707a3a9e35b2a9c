"""Maps the top-level spiders/ and pipelines/ folders into the topkcrawl package."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["topkcrawl*"]), "topkcrawl.spiders", "topkcrawl.pipelines"],
    package_dir={
        "topkcrawl": "topkcrawl",
        "topkcrawl.spiders": "spiders",
        "topkcrawl.pipelines": "pipelines",
    },
)
