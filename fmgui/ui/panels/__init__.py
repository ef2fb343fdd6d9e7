"""One panel a task. Panels talk through the shared state, never to each other."""
