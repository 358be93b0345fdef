"""The kernels that kernels_beside_peers.py times, and the code that times and reports them."""
