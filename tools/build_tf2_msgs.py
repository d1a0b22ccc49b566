"""Generate tf2_msgs/TFMessage, which has no wheel, into the environment that runs this script."""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import numpy

SOURCES = {
    "msg/TFMessage.msg": "geometry_msgs/TransformStamped[] transforms\n",
    "package.xml": """<?xml version="1.0"?>
<package format="3">
  <name>tf2_msgs</name>
  <version>0.0.0</version>
  <description>TFMessage alone, for an environment made of wheels.</description>
  <maintainer email="maintainers@agv-multitrailer.example">agv_multitrailer maintainers</maintainer>
  <license>Apache-2.0</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <depend>geometry_msgs</depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
""",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.20)
project(tf2_msgs)
find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
rosidl_generate_interfaces(tf2_msgs msg/TFMessage.msg DEPENDENCIES geometry_msgs)
ament_package()
""",
}


def repoint_include_folders(prefix: Path) -> None:
    """The wheels' CMake files name Python's and numpy's headers where the wheels were built."""
    here = f'"{sysconfig.get_paths()["include"]};{numpy.get_include()}"'
    for path in prefix.glob("share/*/cmake/*.cmake"):
        text = path.read_text()
        repointed = re.sub(r'"/opt/python/[^"]*"', lambda _: here, text)
        if repointed != text:
            scratch = path.with_suffix(".new")
            scratch.write_text(repointed)
            scratch.replace(path)


def main() -> None:
    prefix = Path(sys.prefix)
    repoint_include_folders(prefix)
    with tempfile.TemporaryDirectory() as folder:
        source, build = Path(folder, "tf2_msgs"), Path(folder, "build")
        for name, text in SOURCES.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text)
        settings = {
            "CMAKE_PREFIX_PATH": prefix,
            "CMAKE_INSTALL_PREFIX": prefix,
            "Python3_EXECUTABLE": sys.executable,
            "BUILD_TESTING": "OFF",
        }
        options = [f"-D{name}={value}" for name, value in settings.items()]
        subprocess.check_call(["cmake", "-S", source, "-B", build, *options])
        subprocess.check_call(["cmake", "--build", build, "--parallel", str(os.cpu_count() or 1)])
        subprocess.check_call(["cmake", "--install", build])


if __name__ == "__main__":
    main()
