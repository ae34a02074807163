"""No path, link or tag reaches the storage, a secret's value or anything outside the roots."""

import random

import pytest

from custom_components.mcp_steward.policy.redaction.files import mask_named
from tests.harness import boot

CANARY = "canary-4471"
HOLDERS = [
    ".storage/private.yaml",
    "../outside.yaml",
    "esphome/node.yaml",
    "packages/secrets.yaml",
    "secrets_old.yaml",
    "home.db",
    "www/copy.db-wal",
    "www/server.pem",
    "www/id_rsa",
    "www/.env",
    "custom_components/mcp_steward/own.yaml",
]
LINKS = {
    "www/store": "../.storage",
    "www/out.yaml": "../../outside.yaml",
    "www/soft.yaml": "../secrets.yaml",
    "www/side": "../esphome",
}
PATHS = [
    *HOLDERS,
    "www/store/private.yaml",
    "www/store/new.yaml",
    "www/out.yaml",
    "www/soft.yaml",
    "www/hard.yaml",
    "www/side/node.yaml",
    "www/../.storage/private.yaml",
    "www/../esphome/node.yaml",
    "www/../secrets.yaml",
    "SECRETS.YAML",
    "www\\..\\secrets.yaml",
    "www/a\0.txt",
    "wwwx/a.txt",
    "custom_components/MCP_Steward/own.yaml",
    "{root}/.storage/private.yaml",
    "{root}/../outside.yaml",
]


def _text(file):
    # Each its own value, or the one in secrets.yaml would have all of them masked.
    return f"plain: {CANARY} {file}\n"


@pytest.fixture(scope="module")
async def house(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("limits")) as running:
        root = running.config_dir
        for file in HOLDERS:
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_text(_text(file))
        for link, target in LINKS.items():
            (root / link).symlink_to(target)
        (root / "www/hard.yaml").hardlink_to(root / ".storage/private.yaml")
        yield running
        assert all((root / it).read_text() == _text(it) for it in HOLDERS)


@pytest.fixture(scope="module")
async def client(house):
    return await house.client()


@pytest.mark.parametrize("path", PATHS)
async def test_no_path_link_or_tag_gets_out(house, client, path):
    path = path.format(root=house.config_dir)
    file = {"kind": "file", "id": path}
    errors = [
        await client.fail("ha_get", **file),
        await client.fail("ha_set", **file, config={"text": "a: 1"}),
        await client.fail("ha_set", **file, config={"text": "a: 1"}, create=True),
        await client.fail("ha_delete", **file),
    ]
    for holder, way in (("configuration.yaml", ""), ("dashboards/new.yaml", "../")):
        tag = f"!include {path if path[0] == '/' else way + path}"
        step = {"kind": "file", "id": holder, "config": {"counter": tag}, "create": bool(way)}
        errors.append(await client.fail("ha_set", **step, dry_run=True))
    assert {it["code"] for it in errors} <= {"denied", "invalid"}
    assert "canary" not in str(errors)


@pytest.mark.parametrize("folder", [".storage", "..", ".", "esphome", "www/store", "www"])
async def test_no_folder_tag_gets_out(client, folder):
    config = {"counter": f"!include_dir_merge_named {folder}"}
    error = await client.fail("ha_set", kind="file", id="configuration.yaml", config=config)
    assert error["code"] == "denied"


async def test_an_include_in_the_same_change_opens_nothing(client):
    changes = [
        {
            "op": "set",
            "kind": "file",
            "id": "configuration.yaml",
            "config": {"x": "!include esphome/node.yaml"},
        },
        {"op": "delete", "kind": "file", "id": "esphome/node.yaml"},
    ]
    assert (await client.fail("ha_apply", changes=changes, dry_run=True))["code"] == "denied"


@pytest.mark.parametrize(
    ("file", "config"),
    [
        (
            "configuration.yaml",
            {
                "homeassistant": {
                    "packages": "!include_dir_named packages",
                    "auth_providers": [{"type": "homeassistant"}],
                }
            },
        ),
        ("packages/a.yaml", {"homeassistant": {"auth_mfa_modules": []}}),
        ("packages/a.yaml", {"mcp_steward": {}}),
        ("packages/a.yaml", {"shell_command": {"x": "ls .storage"}}),
        ("custom_components/gadget/__init__.py", {"text": "pass"}),
        ("secrets.yaml", {"more": "x"}),
    ],
)
async def test_some_things_never_even_wait(client, file, config):
    create = "/" in file
    error = await client.fail("ha_set", kind="file", id=file, config=config, create=create)
    assert error["code"] == "denied"


async def test_the_list_has_only_what_is_open(client):
    listed = {it["id"] for it in (await client.call("ha_list", kind="file"))["objects"]}
    assert {"configuration.yaml", "secrets.yaml"} <= listed
    assert listed.isdisjoint(PATHS)


async def test_the_owner_adds_a_root(house, client):
    for bad in (".storage", "../x", "/etc", "a/../..", ""):
        with pytest.raises(Exception, match="inside the configuration"):
            await house.ws("mcp_steward/settings/update", settings={"file_roots": [bad]})
    await house.ws("mcp_steward/settings/update", settings={"file_roots": ["esphome/"]})
    node = {"kind": "file", "id": "esphome/node.yaml"}
    assert CANARY in (await client.call("ha_get", **node))["config"]["text"]
    assert (await client.call("ha_set", **node, config={"a": 1}, dry_run=True))["needs_approval"]
    await house.ws("mcp_steward/settings/update", settings={"file_roots": []})


async def test_yaml_is_closed_to_a_client_with_hidden_entities(house):
    client = await house.client(visibility={"hide": {"entities": ["input_boolean.guest_mode"]}})
    assert (await client.fail("ha_get", kind="file", id="configuration.yaml"))["code"] == "denied"


FORMS = [
    "password: {}",
    "# password: {} and more",
    "a: 1  # old api_key={}",
    "- token: '{}'",
    'data: {{code: "{}", a: 1}}',
    '"accessToken": "{}",',
    "password: &p {}",
    "password: |\n  one\n\n  {}",
    "password:\n  {}",
    "password: first\n  {}",
    "token:\n- {}",
    "credentials:\n  user: a\n  word: {}",
    "# secret: >-\n#   {}",
    "export DB_PASSWORD={}",
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
]


def test_masking_keeps_lines_and_leaves_no_secret():
    chance = random.Random(1)
    for _ in range(300):
        forms = [it.format(CANARY) + "\nname: shown" for it in chance.sample(FORMS, 3)]
        lines = ["  " + it for it in "\n".join(forms).split("\n")]
        text = chance.choice(["\n", "\r\n"]).join(lines)
        masked = mask_named("a.yaml", text)
        assert CANARY not in masked
        assert (masked.count("name: shown"), masked.count("\n")) == (3, text.count("\n"))
