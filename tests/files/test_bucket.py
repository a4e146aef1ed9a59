"""Files in a bucket, against a real server that speaks S3."""

import logging
import secrets

import pytest

from tests.files.conftest import MINA
from tests.files.samples import BLUE, HTML, RED


@pytest.fixture
def bucket(server, make_site):
    s3, prefix = server("s3"), f"{secrets.token_hex(4)}/"

    def site(**options):
        made = make_site(
            {"INTAKE_UPLOADS": f"s3://uploads/{prefix}", "INTAKE_UPLOAD_OPTIONS": s3.options | options}
        )
        made.stored = lambda: s3.keys(prefix)
        return made

    return site


def test_a_file_is_kept_fetched_submitted_swept_and_erased(bucket):
    site, photo = bucket(), RED + secrets.token_bytes(900_000)
    unused, id = site.upload(BLUE).json["file"]["id"], site.attach(photo)
    assert site.upload(HTML).status_code == 415
    assert site.stored() == {id, unused}
    assert site.fetch(id).data == photo
    assert site.step(MINA, confirm=True)["executed"]
    assert site.received == [("front.png", photo)]
    assert (site.sweep_a_day_later(), site.stored()) == (1, {id})
    with site.app.app_context():
        site.intakes.erase(value="mina@example.com")
    assert (site.stored(), site.rows("intake_files"), site.folder.exists()) == (set(), [], False)


def test_a_file_that_the_bucket_would_not_delete_goes_with_a_later_sweep(bucket, caplog):
    site, locked_out = bucket(), bucket(aws_secret_access_key="wrong")
    id = site.attach()
    with locked_out.app.app_context(), caplog.at_level(logging.WARNING):
        locked_out.intakes.erase(value="mina@example.com")
    assert "could not be deleted yet" in caplog.text
    assert (site.stored(), site.fetch(id).status_code) == ({id}, 404)
    assert (site.sweep_a_day_later(), site.stored()) == (1, set())


def test_doctor_tries_the_bucket(bucket):
    for site, finding in (
        (bucket(), "Files are kept in s3://"),
        (bucket(aws_secret_access_key="x"), "can't be used"),
    ):
        assert finding in site.app.test_cli_runner().invoke(args="intake doctor").output
        assert site.stored() == set()
