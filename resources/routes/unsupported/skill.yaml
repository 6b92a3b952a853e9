name: unsupported
version: "1.0.0"
description: An action that no skill can do.
use_when: The user wants to play media, book, buy, pay, send, call, print, edit pictures or recordings, or control a device, app or account.
parameters: {}
