from glob import glob

from setuptools import find_packages, setup

PACKAGE = "agv_multitrailer"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Simulator and guidance controllers for an AGV that tows a train of trailers.",
    maintainer="agv_multitrailer maintainers",
    maintainer_email="maintainers@agv-multitrailer.example",
    license="Apache-2.0",
    packages=find_packages(include=[PACKAGE, f"{PACKAGE}.*"]),
    package_data={f"{PACKAGE}.report.page": ["assets/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        (f"share/{PACKAGE}/config", glob("config/*.yaml")),
        (f"share/{PACKAGE}/config/nav2", glob("config/nav2/*")),
        (f"share/{PACKAGE}/config/plant", glob("config/plant/*")),
        (f"share/{PACKAGE}/launch", glob("launch/*.launch.py")),
        (f"share/{PACKAGE}/rviz", glob("rviz/*.rviz")),
    ],
    python_requires=">=3.10",
    install_requires=[
        "beautifulsoup4>=4.12",
        "filelock>=3.13",
        "networkx>=2.8",
        "numpy>=1.26",
        "pillow>=9",
        "PyYAML>=6",
        "scipy>=1.11",
        "shapely>=2",
        "tqdm>=4.66",
        "transforms3d>=0.4.1",
    ],
    extras_require={
        "cluster": ["dask[distributed]>=2024.1"],
        "dxf": ["ezdxf>=1.1"],
        "fast": ["numba>=0.60", "orjson>=3.9"],
        "gym": ["gymnasium>=1.1"],
        "mcap": ["rosbags>=0.11"],
        "web": ["viser>=1.1"],
        "plot": ["matplotlib>=3.6"],
        "test": ["pytest"],
    },
    zip_safe=False,
    entry_points={
        "console_scripts": [
            f"agv-multitrailer = {PACKAGE}.cli.main:main",
            f"simulator = {PACKAGE}.ros.simulator:main",
            f"keyboard = {PACKAGE}.ros.keyboard:main",
            f"web_view = {PACKAGE}.ros.web_view:main",
            f"controller = {PACKAGE}.ros.controller:main",
        ],
    },
)
