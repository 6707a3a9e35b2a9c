"""Where the spool of an output goes, and the command that recovers its lists."""

import os
import shlex
from pathlib import Path

from topkcrawl.exporters.replacing import partial_path
from topkcrawl.spool import Spool, warn_of_spools

OTHER_OUTPUTS = "spool/outputs"  # in the data folder


def spool_for(output: Path | None, format: str, data_folder: Path) -> Spool:
    """`output` is None for one that is no file on this machine."""
    name = output.name if output else "lists"
    if not name.lower().endswith(f".{format.lower()}"):  # `export` goes by the extension
        name += f".{format}"
    return Spool(_folder(output, data_folder), name, _export_command)


def warn_of_output_spools(outputs: list[Path | None], data_folder: Path) -> None:
    for folder in sorted({_folder(output, data_folder) for output in outputs}):
        warn_of_spools(folder, _export_command)


def _folder(output: Path | None, data_folder: Path) -> Path:
    """The output's own, unless the output is a pipe or a device, or its folder is read-only."""
    if output and (not output.exists() or (output.is_file() and os.access(output.parent, os.W_OK))):
        return output.parent
    return data_folder / OTHER_OUTPUTS


def _export_command(spool: Path) -> str:
    """Writes a new file, since the output may hold other lists by the time that this is run."""
    output = spool.with_suffix("").with_suffix("")
    is_in_data_folder = spool.parent.match(OTHER_OUTPUTS)
    output = partial_path(Path(output.name) if is_in_data_folder else output)
    return shlex.join(["topkcrawl", "export", str(spool), "-o", str(output)])
