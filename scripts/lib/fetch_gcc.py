"""Installs conda-forge's GCC 16 in the folder that the one argument names."""

import asyncio
import sys

import rattler


async def fetch(folder: str) -> None:
    packages = await rattler.solve(
        ["conda-forge"],
        [f"gxx_impl_{rattler.Platform.current()} 16.*"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, folder, show_progress=False)


asyncio.run(fetch(sys.argv[1]))
