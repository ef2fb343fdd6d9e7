"""One panel a job. Panels talk through the shared state, never to each other."""
