"""The parts of entity switching: pools of names, and coherent ways to put them in."""
