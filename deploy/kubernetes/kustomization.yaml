# kubectl create secret generic loadline --from-literal=READ_TOKEN=... --from-literal=WRITE_TOKEN=... \
#   --from-literal=KAFKA=broker:9092
# kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [nodes.yaml]
images:
  - {name: loadline, newName: registry.example.com/loadline, newTag: latest}
# The map's name changes with the file, so a changed dataset starts a rolling restart.
configMapGenerator:
  - name: loadline
    files: [loadline.yaml]
