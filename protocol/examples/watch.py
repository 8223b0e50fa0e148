"""Sends a bomb, starts its fanfare, and prints each beat. Needs: pip install websockets"""

import json
import sys

from websockets.sync.client import connect

REQUESTS: list[dict[str, object]] = [
    {"type": "subscribe", "bomb": "python", "topics": ["beat"]},
    {
        "type": "bomb_state",
        "bomb": "python",
        "edgework": "5B 3H // *BOB // [Parallel, Serial] [RJ] // 2V5BQ9",
        "buttons": "rock tl blue, paper tm red, scissors mr yellow",
    },
    {"type": "module_event", "bomb": "python", "event": "started"},
]


def main(url: str = "ws://127.0.0.1:7773/ws") -> None:
    with connect(url, proxy=None) as daemon:
        for request in REQUESTS:
            daemon.send(json.dumps(request))
        # Other types are ignored: later releases may add some.
        for message in map(json.loads, daemon):
            if message["type"] == "error":
                sys.exit(f"{message['path']}: {message['message']}")
            if message["type"] == "beat":
                print(f"round {message['round']}: {message['move']}", flush=True)
                if message["round"] == 5:
                    daemon.send(json.dumps({"type": "clear", "bomb": "python"}))
                    return


if __name__ == "__main__":
    main(*sys.argv[1:])
