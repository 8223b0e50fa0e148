"""Reads a built mod back, as the game would: read_mod.py FOLDER"""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import UnityPy

# Measured on bundles that the Unity editor built, by class id.
EDITOR_HASHES = {
    1: "a372646834bcaf26eab1d21b29e39553",
    4: "761ca81f78491542badc37f810ab3455",
    114: "05524b8f659e7bfe5756d1335fec24ba",
    115: "2da9c96f9efc8b31a480d5b8858755f3",
    142: "97da5f4688e45a57c8b42d4f42497297",
}
EDITOR_HASH_OF_SETTINGS = "f6859a1cfe6d9cf627b669b88632a82f"
EDITOR_ID_OF_KMSERVICE = "b6293e7ed641bae004090337c4ccec9b"

mod = Path(sys.argv[1])
info = json.loads((mod / "modInfo.json").read_text())
dll = mod / f"{info['id']}.dll"
assert {it.name for it in mod.iterdir()} == {"modInfo.json", "modSettings.json", "mod.bundle", dll.name}
assert info["version"] == tomllib.loads(Path("Cargo.toml").read_text())["package"]["version"]

environment = UnityPy.load(str(mod / "mod.bundle"))
(file,) = environment.assets
assert (file.header.version, file.unity_version, file.target_platform) == (17, info["unityVersion"], 5)
hashes = {(it.class_id, it.old_type_hash.hex()) for it in file.types}
assert hashes == {*EDITOR_HASHES.items(), (114, EDITOR_HASH_OF_SETTINGS)}
assert EDITOR_ID_OF_KMSERVICE in [it.script_id.hex() for it in file.types if it.script_id]

(prefab,) = [it.read() for it in environment.container.values()]
transform, *behaviours = [it.component.read() for it in prefab.m_Component]
assert prefab.m_IsActive and all(it.m_Enabled for it in behaviours)
assert all(it.m_GameObject.read().m_Name == prefab.m_Name for it in [transform, *behaviours])
for it in behaviours:
    listed = file.script_types[it.object_reader.serialized_type.script_type_index]
    assert listed.local_identifier_in_file == it.m_Script.m_PathID
*api, entry = [it.m_Script.read() for it in behaviours]
assert [(it.m_ClassName, it.m_AssemblyName) for it in api] == [
    ("KMService", "KMFramework.dll"),
    ("KMModSettings", "KMFramework.dll"),
]
settings = behaviours[1].object_reader
assert list(settings.read_typetree().items())[-2:] == [("Settings", ""), ("SettingsPath", "")]
assert [it.m_Index for it in settings.serialized_type.node.traverse()] == list(range(20))
assert settings.serialized_type.old_type_hash.hex() == EDITOR_HASH_OF_SETTINGS
assert bytes(api[1].object_reader.read_typetree()["m_PropertiesHash"].values()).hex() == EDITOR_HASH_OF_SETTINGS
assert (entry.m_Namespace, entry.m_AssemblyName) == ("", info["id"])

listing = subprocess.run(["ikdasm", dll], capture_output=True, text=True, check=True).stdout
declared = re.search(
    rf"^\.class public [a-z ]+ {entry.m_ClassName}\s+extends (\S+)(.*?)^}}", listing, re.MULTILINE | re.DOTALL
)
assert declared, f"{dll.name} has no global class {entry.m_ClassName}"
assert declared[1] == "[UnityEngine.CoreModule]UnityEngine.MonoBehaviour" and ".field" not in declared[2]
print(f"ok     the bundle starts {entry.m_ClassName} of {dll.name}")
