"""This detector in Python notices a reply that repeats the one before it, word for word."""
import hashlib
import json

asked = json.loads(input())
digest = hashlib.sha256(asked["event"]["text"].encode()).hexdigest()
findings = [{"code": "same_reply", "message": "The model repeats itself."}] if digest == asked["state"] else []
print(json.dumps({"findings": findings, "state": digest}))
