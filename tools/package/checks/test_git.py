"""Needs git and micromamba on the path. Compiles the last commit from nothing."""

import re

from .user import SOURCE, User


def test_the_readme_installs_from_git(user: User) -> None:
    blocks = re.findall(r"```sh\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)
    [instructions] = [block for block in blocks if "git+" in block]
    root = user.folder / "mamba"
    user.variables |= {"URL": SOURCE.as_uri(), "MAMBA_ROOT_PREFIX": str(root)}
    user.run("bash", "-ec", f'eval "$(micromamba shell hook -s bash)"\n{instructions}')
    user.put_on_path(root / "envs" / "hopyard")
    user.try_python("hopyard", "pyarrow.parquet")
    user.try_command()
