"""A student's computer, on which a bundle has just been unpacked.

It has an empty home and no Python. The bundle is read-only, in a folder with an awkward name.
"""

import os
import pwd
import shutil
import subprocess
from contextlib import suppress

import psutil

NOBODY = 65534  # Root could write anywhere, so it runs the bundle as this user.


class Linux:
    PROGRAM = WINDOWED = "bandit-arcade/bandit-arcade"
    TOOLS = ("gio", "update-mime-database", "update-desktop-database")

    def __init__(self, root, archive):
        self.root, self.home, self.work = root, root / "home", root / "course work ü"
        self.bundle, self.log = root / "my programs é", root / "errors.txt"
        for folder in (self.home, self.work, root / "bin"):
            folder.mkdir()
        for tool in self.TOOLS:
            (root / "bin" / tool).symlink_to(shutil.which(tool))
        self.environment = {
            "HOME": str(self.home),
            "PATH": str(root / "bin"),
            "LANG": "C.UTF-8",
            "DISPLAY": os.environ["DISPLAY"],
            "XAUTHORITY": str(shutil.copy(os.environ["XAUTHORITY"], root)),
        }
        self.furnish()
        self.user = {} if os.geteuid() else {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        if self.user:
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", root], check=True)
        shutil.unpack_archive(archive, self.bundle)
        subprocess.run(["chmod", "-R", "a+rX,a-w", self.bundle], check=True)

    def furnish(self):
        pass

    def path(self, file):
        """As it is typed there."""
        return str(file)

    def command(self, program, *words):
        return [self.bundle / program, *words]

    def double_click(self, file):
        self.start(["gio", "open", file])

    def run(self, *words):
        """In a terminal. Returns the two streams."""
        command = self.command(self.PROGRAM, *words)
        done = subprocess.run(command, input=b"", capture_output=True, **self._options())
        output, errors = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == 0 and "Traceback" not in errors, (words, output, errors)
        return output, errors

    def open_window(self):
        self.start(self.command(self.WINDOWED))

    def start(self, command):
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._options()
            )

    def processes(self):
        """All that runs on this computer, known by its home."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("HOME") == str(self.home):
                    found.append(process)
        return found

    def bundle_is_running(self):
        with suppress(psutil.Error):
            return any(self.bundle.name in each.cmdline()[0] for each in self.processes())
        return True

    def close(self):
        for process in (running := self.processes()):
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(running, timeout=5)
        subprocess.run(["chmod", "-R", "u+w", self.bundle], check=True)

    def _options(self):
        return {"cwd": self.work, "env": self.environment, **self.user}


class Wine(Linux):
    """With a copy of the C: drive that `tools/wine.sh` set up, and none of its Python."""

    PROGRAM, WINDOWED, TOOLS = "bandit-arcade.exe", "Bandit Arcade.exe", ()

    def __init__(self, root, archive, folder):
        self._folder, self._wine = folder, shutil.which("wine")
        super().__init__(root, archive)
        # Started later, Wine's services would hold the pipes of `run` open.
        self.start([shutil.which("wineserver"), "--persistent"]).wait()
        self.start([self._wine, "wineboot"]).wait()

    def furnish(self):
        prefix = self.home / "wine"
        personal = shutil.ignore_patterns("users", "wineserver")
        shutil.copytree(self._folder / "prefix", prefix, symlinks=True, ignore=personal)
        profile = prefix / "drive_c" / "users" / pwd.getpwuid(os.geteuid() or NOBODY).pw_name
        for name in ("Desktop", "Documents", "Temp"):  # Wine's file dialog crashes without them.
            (profile / name).mkdir(parents=True)
        # Windows has this library, and Wine's own lacks functions that NumPy calls.
        shutil.copy(self._folder / "python" / "ucrtbase.dll", prefix / "drive_c/windows/system32")
        # A new Windows has no Visual C++ runtime, so Wine's must not stand in for the bundle's.
        runtime = "msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1,vcomp140=n"
        unwanted = "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d"
        self.environment |= {
            "PATH": os.defpath,  # for Wine's launcher; Windows programs get the registry's
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"{unwanted};ucrtbase,mscms=n,b;{runtime}",
        }

    def path(self, file):
        return "Z:" + str(file).replace("/", "\\")

    def command(self, program, *words):
        return [self._wine, self.bundle / program, *words]

    def double_click(self, file):
        """Windows reads a user's associations as well as the computer's. Wine must be told to."""
        for key in (".bandit", "BanditArcade.Game"):
            keys = [rf"{hive}\Software\Classes\{key}" for hive in ("HKCU", "HKLM")]
            assert self.start([self._wine, "reg", "copy", *keys, "/s", "/f"]).wait() == 0
        self.start([self._wine, "start", self.path(file)])

    def open_window(self):
        """As Explorer does, with no standard streams."""
        self.start([self._wine, "start", self.path(self.bundle / self.WINDOWED)])
