"""The package as colcon installs it, seen from outside."""

import re
import subprocess
import sys
from pathlib import Path

from face_behaviour.nodes.main import NODES, OPTIONAL_NODES

CHECKOUT = Path(__file__).parents[2]


def output(*command, folder, given=None):
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, check=False)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


def test_the_messages_and_the_sources_import_from_one_installed_package(tmp_path):
    code = "import face_behaviour.msg, face_behaviour.mind, face_behaviour as f; f.Character.load(); print(f.__file__)"
    origin = Path(output(sys.executable, "-c", code, folder=tmp_path).decode().strip())
    assert origin.parent != CHECKOUT / "face_behaviour"


def test_the_nodes_load_no_library_that_they_may_never_use(tmp_path):
    nodes = ", ".join(f"face_behaviour.nodes.{name}" for name in NODES + OPTIONAL_NODES)
    code = f"import sys, {nodes}; print(*sys.modules)"
    loaded = output(sys.executable, "-c", code, folder=tmp_path).decode().split()
    heavy = {"PIL", "aiohttp", "cv2", "matplotlib", "scipy.interpolate", "scipy.spatial"}
    assert heavy.intersection(loaded) == set()


def test_another_package_uses_the_messages_from_cpp_and_from_python(tmp_path):
    options = ["-DBUILD_TESTING=OFF", f"-DPython3_EXECUTABLE={sys.executable}"]
    source = CHECKOUT / "test" / "dependant"
    output("cmake", source, f"-DCMAKE_INSTALL_PREFIX={tmp_path}", *options, folder=tmp_path)
    output("cmake", "--build", ".", "--target", "install", folder=tmp_path)
    programs = tmp_path / "lib" / "dependant"
    written = output(programs / "write_stimulus", folder=tmp_path)
    read = output(sys.executable, programs / "read_stimulus.py", folder=tmp_path, given=written)
    assert read.split() == [b"gift", b"1.0", b"msg"]


def test_the_manifest_names_every_library_that_the_core_needs():
    section = (CHECKOUT / "setup.cfg").read_text().partition("install_requires =")[2]
    libraries = re.findall(r"^ +(\w+)>=", section.partition("\n\n")[0], re.MULTILINE)
    renamed = {"Pillow": "pil", "PyYAML": "yaml", "beautifulsoup4": "bs4"}
    keys = {renamed.get(name, name) for name in libraries}
    manifest = (CHECKOUT / "package.xml").read_text()
    assert keys == set(re.findall(r"<exec_depend>python3-(\w+)<", manifest))
