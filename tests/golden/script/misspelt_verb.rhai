// Neither `try` nor `attempt` hides a misspelling.
try { attempt(|| payload.canonicalise()); } catch { print("swallowed"); }
