"""Writes mod.bundle, the Unity asset bundle whose one prefab makes the game start the bridge.

Usage: mod_bundle.py FILE

UnityPy knows the file format and Unity's type trees. It is made to edit bundles, so the objects
that it would read from one are put together here by hand.
"""

import struct
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from Crypto.Hash import MD4
from UnityPy.enums import ArchiveFlagsOld, ClassIDType
from UnityPy.files import BundleFile, ObjectReader, SerializedFile
from UnityPy.files.SerializedFile import LocalSerializedObjectIdentifier, SerializedType
from UnityPy.helpers.Tpk import get_typetree_node
from UnityPy.helpers.TypeTreeHelper import write_typetree
from UnityPy.helpers.TypeTreeNode import TypeTreeNode
from UnityPy.helpers.UnityVersion import UnityVersion
from UnityPy.streams import EndianBinaryWriter

UNITY_VERSION = "2017.4.22f1"
BUNDLE_NAME = "mod.bundle"
WINDOWS_PLATFORM = 5
ALIGNMENT_FLAG = 0x4000
# What the Unity editor writes for any script without fields, and for the two fields of KMModSettings.
NO_FIELDS_HASH = bytes.fromhex("05524b8f659e7bfe5756d1335fec24ba")
SETTINGS_HASH = bytes.fromhex("f6859a1cfe6d9cf627b669b88632a82f")
STRING_FIELD_FLAGS = 0x8000


class Script(NamedTuple):
    name: str
    assembly: str
    string_fields: tuple[str, ...] = ()
    fields_hash: bytes = NO_FIELDS_HASH


SCRIPTS = (
    Script("KMService", "KMFramework.dll"),
    # These are stored empty, and the game fills them in.
    Script("KMModSettings", "KMFramework.dll", ("Settings", "SettingsPath"), SETTINGS_HASH),
    Script("RoshamboBridgeService", "RoshamboBridge"),
)


def construct(kind: Any, **fields: Any) -> Any:
    """Creates an object without calling its constructor, which can only read one from a file."""
    instance = kind.__new__(kind)
    for name, value in fields.items():
        setattr(instance, name, value)
    return instance


def md4(data: bytes) -> bytes:
    return MD4.new(data).digest()


def type_tree(kind: ClassIDType) -> TypeTreeNode:
    """How Unity lays out an object. UnityPy's trees lack the flag that a file sets on arrays."""
    tree: TypeTreeNode = get_typetree_node(kind, UnityVersion.from_str(UNITY_VERSION))
    for node in tree.traverse():
        node.m_TypeFlags = int(node.m_Type == "Array")
    return tree


def script_type_tree(script: Script) -> TypeTreeNode:
    """A MonoBehaviour's own tree, followed by the script's fields."""
    nodes = [describe(node) for node in type_tree(ClassIDType.MonoBehaviour).traverse()]
    # Its last field, m_Name, is a string too. A string takes four nodes.
    string, *string_parts = nodes[-4:]
    for field in script.string_fields:
        nodes += [{**string, "m_Name": field, "m_MetaFlag": STRING_FIELD_FLAGS}, *string_parts]
    tree: TypeTreeNode = TypeTreeNode.from_list([{**node, "m_Index": index} for index, node in enumerate(nodes)])
    return tree


def describe(node: TypeTreeNode) -> dict[str, Any]:
    return {key: value for key, value in node.to_dict().items() if key != "m_Children"}


def layout_hash(tree: TypeTreeNode) -> bytes:
    """Unity compares this with the hash of the class that it finds."""
    described = b""
    for node in tree.traverse():
        described += (node.m_Type + node.m_Name).encode()
        alignment = (node.m_MetaFlag or 0) & ALIGNMENT_FLAG
        described += struct.pack("<4i", node.m_ByteSize, node.m_TypeFlags, node.m_Version, alignment)
    return md4(described)


def pointer(path_id: int) -> dict[str, int]:
    return {"m_FileID": 0, "m_PathID": path_id}


def empty_file() -> SerializedFile:
    file: SerializedFile = construct(
        SerializedFile,
        header=SimpleNamespace(version=17, endian="<", reserved=bytes(3)),
        unity_version=UNITY_VERSION,
        _m_target_platform=WINDOWS_PLATFORM,
        _enable_type_tree=True,
        big_id_enabled=0,
        types=[],
        objects={},
        script_types=[],
        externals=[],
        userInformation="",
        flags=4,
    )
    return file


def add(file: SerializedFile, path_id: int, kind: ClassIDType, value: Any, script: Script | None = None) -> None:
    """Adds an object, and its type if that is new. Each script is a type of its own."""
    tree = script_type_tree(script) if script else type_tree(kind)
    script_id = md4((script.name + script.assembly).encode()) if script else None
    known = [(entry.class_id, entry.script_id) for entry in file.types]
    if (kind, script_id) not in known:
        known.append((kind, script_id))
        index = SCRIPTS.index(script) if script else -1
        layout = script.fields_hash if script else layout_hash(tree)
        new_type = construct(
            SerializedType,
            class_id=kind,
            script_type_index=index,
            script_id=script_id,
            is_stripped_type=False,
            old_type_hash=layout,
            node=tree,
        )
        file.types.append(new_type)
    data = EndianBinaryWriter(endian="<")
    write_typetree(value, tree, data, file)
    type_id = known.index((kind, script_id))
    file.objects[path_id] = construct(ObjectReader, assets_file=file, path_id=path_id, type_id=type_id, data=data.bytes)


def add_component(file: SerializedFile, script: Script, path_id: int, script_path_id: int, owner: int) -> None:
    description = {
        "m_Name": script.name,
        "m_ExecutionOrder": 0,
        "m_PropertiesHash": {f"bytes[{index}]": byte for index, byte in enumerate(script.fields_hash)},
        "m_ClassName": script.name,
        "m_Namespace": "",
        "m_AssemblyName": script.assembly,
        "m_IsEditorScript": False,
    }
    add(file, script_path_id, ClassIDType.MonoScript, description)
    file.script_types.append(
        construct(
            LocalSerializedObjectIdentifier, local_serialized_file_index=0, local_identifier_in_file=script_path_id
        )
    )
    component = {"m_GameObject": pointer(owner), "m_Enabled": 1, "m_Script": pointer(script_path_id), "m_Name": ""}
    fields = dict.fromkeys(script.string_fields, "")
    add(file, path_id, ClassIDType.MonoBehaviour, component | fields, script)


def service_file() -> SerializedFile:
    file = empty_file()
    # Each object of the file has a path id, by which the others point to it.
    bundle_id = 1
    prefab_id = 2
    transform_id = 3
    component_ids = [10 + index for index in range(len(SCRIPTS))]
    for script, path_id in zip(SCRIPTS, component_ids):
        add_component(file, script, path_id, script_path_id=path_id + 10, owner=prefab_id)
    game_object = {
        "m_Component": [{"component": pointer(path_id)} for path_id in [transform_id, *component_ids]],
        "m_Layer": 0,
        "m_Name": "RoshamboBridge",
        "m_Tag": 0,
        "m_IsActive": True,
    }
    add(file, prefab_id, ClassIDType.GameObject, game_object)
    transform = {
        "m_GameObject": pointer(prefab_id),
        "m_LocalRotation": {"x": 0.0, "y": 0.0, "z": 0.0, "w": 1.0},
        "m_LocalPosition": dict.fromkeys("xyz", 0.0),
        "m_LocalScale": dict.fromkeys("xyz", 1.0),
        "m_Children": [],
        "m_Father": pointer(0),
    }
    add(file, transform_id, ClassIDType.Transform, transform)
    preloaded = [pointer(path_id) for path_id in sorted(file.objects)]
    asset = {"preloadIndex": 0, "preloadSize": len(preloaded), "asset": pointer(prefab_id)}
    contents = {
        "m_Name": BUNDLE_NAME,
        "m_PreloadTable": preloaded,
        "m_Container": [("assets/roshambobridge.prefab", asset)],
        "m_MainAsset": {"preloadIndex": 0, "preloadSize": 0, "asset": pointer(0)},
        "m_RuntimeCompatibility": 1,
        "m_AssetBundleName": BUNDLE_NAME,
        "m_Dependencies": [],
        "m_IsStreamedSceneAssetBundle": False,
        "m_ExplicitDataLayout": 0,
        "m_PathFlags": 3,
        "m_SceneHashes": [],
    }
    add(file, bundle_id, ClassIDType.AssetBundle, contents)
    return file


def bundle() -> bytes:
    archive = construct(
        BundleFile,
        signature="UnityFS",
        version=6,
        version_player="5.x.x",
        version_engine=UNITY_VERSION,
        dataflags=ArchiveFlagsOld.BlocksAndDirectoryInfoCombined,
        files={"CAB-" + md4(BUNDLE_NAME.encode()).hex(): service_file()},
    )
    return bytes(archive.save("none"))


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(bundle())
