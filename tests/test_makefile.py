import shutil
import subprocess
import sys
from pathlib import Path

import pytest

MAKEFILE = Path(__file__).parents[1] / "Makefile"


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    ("macos", "chip", "is_refused"),
    [("13.6", "arm64", True), ("15.1", "x86_64", True), ("14.0", "arm64", False), ("", "x86_64", False)],
)
def test_make_refuses_a_mac_without_a_torch_before_it_installs(tmp_path, monkeypatch, macos, chip, is_refused):
    pretending = f"import platform\nplatform.mac_ver = lambda: [{macos!r}]\nplatform.machine = lambda: {chip!r}\n"
    (tmp_path / "sitecustomize.py").write_text(pretending)
    (tmp_path / "venv.py").write_text("raise SystemExit('installing')")
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "constraints.txt").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    command = ["make", "-f", MAKEFILE, "install", f"PYTHON={sys.executable}"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stderr
    assert ("needs Apple silicon and macOS 14" in said) == is_refused
    assert ("installing" in said) != is_refused
