"""Builds cureduce for the wheel, which holds the archive's tree and no Python."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig


class BuildHook(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        self.tree = tempfile.TemporaryDirectory()
        subprocess.run([root / "scripts/build"], check=True)
        install = ["--install", root / "build", "--prefix", self.tree.name]
        subprocess.run([root / "build/env/bin/cmake", *map(str, install)], check=True)
        for folder in Path(self.tree.name).iterdir():
            build_data["shared_data"][str(folder)] = folder.name
        build_data["tag"] = "py3-none-manylinux_2_28_x86_64"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.tree.cleanup()
