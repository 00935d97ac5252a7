"""Fixtures and short cuts for tests that draw through the queue."""

import socket

import pytest

from cmig_studio import Studio
from cmig_studio.core.errors import ServiceError
from cmig_studio.generators.remote import RemoteGenerator
from cmig_studio.studio.orders import Order
from tests.support.image_servers.base import PATIENCE


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Stops a look-up or a connection to any other host before it starts, and fails the test for it."""
    strays, look_up = [], socket.getaddrinfo

    def checked(host, *more, **options):
        if host != "127.0.0.1":
            strays.append(host)
            raise OSError("tests stay on this machine")
        return look_up(host, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", checked)
    monkeypatch.setattr("httpx2._utils.getproxies", dict)
    monkeypatch.setattr(RemoteGenerator, "poll_seconds", 0.01)
    yield
    assert not strays


@pytest.fixture
def open_desk(tmp_path):
    """Opens a project that draws on a server, with `Settings` fields as keywords."""
    desks = []

    def open_desk(server, folder=None, **settings):
        desks.append(Desk(Studio(folder or tmp_path / "cover", server.settings(**settings))))
        return desks[-1]

    yield open_desk
    for desk in desks:
        desk.studio.close()


class Desk:
    def __init__(self, studio):
        self.studio = studio
        self.metaphor = studio.add(studio.analyze("My lawyer is a shark")).id

    def start_all(self, **order):
        return self.studio.queue.start(self.metaphor, Order(**order))

    def start(self, **order):
        return self.start_all(strategies=("dominant",), **order)[0]

    def draw(self, **order):
        return ended(self.start(**order)).wait()

    def failure(self, **order):
        job = ended(self.start(**order))
        assert isinstance(job.error, ServiceError), job.error and (job.error.__cause__ or job.error)
        return job.error


def ended(job):
    assert job.join(PATIENCE)
    return job


def retried(job):
    job.start()
    return ended(job)
