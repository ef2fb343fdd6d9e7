"""Graphs: arc-node topologies, edge lists and adjacency maps."""
