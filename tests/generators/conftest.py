from tests.support.image_servers.rig import loopback_only, open_desk  # noqa: F401
