# The names that tools for local clusters give to their contexts.
development_clusters: [
  kind-*, k3d-*, minikube, minikube-*, docker-desktop, docker-for-desktop, rancher-desktop, orbstack, colima, colima-*,
  microk8s, crc-admin, crc-developer, kwok-*,
]
