"""Where the bytes of attached files are kept: a private folder, or a bucket."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from ...errors import SetupError


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, id: str, chunks: Iterable[bytes]) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(self.path / id, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())  # its record is about to say that it is whole

    def open(self, id: str) -> IO[bytes]:
        return (self.path / id).open("rb")

    def delete(self, id: str) -> None:
        (self.path / id).unlink(missing_ok=True)

    def problem(self) -> str | None:
        """Nothing is made, since whoever asks may not be the user that the app runs as."""
        nearest = next(path for path in (self.path, *self.path.parents) if os.path.exists(path))
        fit = nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)
        return None if fit else f"Files can't be written to {self.path}. Check INTAKE_UPLOADS."


class Bucket:
    """S3, or a service that speaks its protocol. Files pass through nameless temporary ones."""

    def __init__(self, url: str, options: Mapping[str, Any]) -> None:
        if not find_spec("boto3"):
            raise SetupError("INTAKE_UPLOADS names a bucket. Install flask-intake[s3].")
        self.name, _, prefix = url.removeprefix("s3://").partition("/")
        self.prefix, self.options = prefix and prefix.rstrip("/") + "/", options

    @cached_property
    def _client(self) -> Any:
        import boto3  # type: ignore[import-untyped]
        from botocore.config import Config  # type: ignore[import-untyped]

        # Many services other than Amazon's refuse the checksums that boto3 would add.
        config = Config(connect_timeout=5, request_checksum_calculation="when_required")
        return boto3.Session().client("s3", **{"config": config, **self.options})

    def write(self, id: str, chunks: Iterable[bytes]) -> None:
        # In one request: a multipart upload that is cut short leaves parts that no listing shows.
        with tempfile.TemporaryFile() as file:
            file.writelines(chunks)
            file.seek(0)
            self._client.put_object(Bucket=self.name, Key=self.prefix + id, Body=file)

    def open(self, id: str) -> IO[bytes]:
        try:
            found = self._client.get_object(Bucket=self.name, Key=self.prefix + id)
        except self._client.exceptions.NoSuchKey:
            raise FileNotFoundError(id) from None
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
        with found["Body"] as body:
            shutil.copyfileobj(body, file)
        file.seek(0)
        return file

    def delete(self, id: str) -> None:
        self._client.delete_object(Bucket=self.name, Key=self.prefix + id)

    def problem(self) -> str | None:
        try:
            self.write("doctor", [b"A test of access, which can be deleted."])
            self.open("doctor").close()
            self.delete("doctor")
        except Exception as error:
            return f"The bucket {self.name} can't be used. {error}"
        return None


def backend_for(place: str, options: Mapping[str, Any], instance_path: str) -> Folder | Bucket:
    """A relative folder is inside the app's instance folder, as a relative SQLite file is."""
    return Bucket(place, options) if place.startswith("s3://") else Folder(Path(instance_path, place))
