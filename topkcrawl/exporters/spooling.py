"""Where the spool of an output goes, and the command that recovers its lists."""

import os
import shlex
from pathlib import Path

from topkcrawl.config import Config
from topkcrawl.exporters.spool import Spool, warn_of_spools

OTHER_OUTPUTS = "spool/outputs"  # in the data folder


def spool_for(output: Path | None, format: str, config: Config) -> Spool:
    """`output` is None for one that is no file on this machine."""
    name = output.name if output else "lists"
    if not name.lower().endswith(f".{format.lower()}"):  # `export` goes by the extension
        name += f".{format}"
    return Spool(_folder(output, config), name, _export_command)


def warn_of_output_spools(outputs: list[Path | None], config: Config) -> None:
    for folder in sorted({_folder(output, config) for output in outputs}):
        warn_of_spools(folder, _export_command)


def _folder(output: Path | None, config: Config) -> Path:
    """The output's own, unless the output is a pipe or a device, or its folder is read-only."""
    if output and (not output.exists() or (output.is_file() and os.access(output.parent, os.W_OK))):
        return output.parent
    return config.data_folder() / OTHER_OUTPUTS


def _export_command(spool: Path) -> str:
    """For a.csv.x1.spool it writes a.partial-x1.csv, so that no recovery replaces another file."""
    output, mark = spool.with_suffix("").with_suffix(""), spool.with_suffix("").suffix[1:]
    output = output.with_stem(f"{output.stem}.partial-{mark}")
    if spool.parent.match(OTHER_OUTPUTS):
        output = Path(output.name)
    return shlex.join(["topkcrawl", "export", str(spool), "-o", str(output)])
