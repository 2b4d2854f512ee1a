apiVersion: v1
kind: Pod
metadata:
  {{- include "belfry.metadata" (list . "test" "-test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "belfry.podSpec" (list . .Values.workerDefaults) | nindent 2 }}
  automountServiceAccountToken: false
  restartPolicy: Never
  activeDeadlineSeconds: 240
  containers:
    - name: test
      {{- include "belfry.container" (list . (include "belfry.image" .) .Values.workerDefaults.resources) | nindent 6 }}
      # The test brings its own worker, so it needs no pool and touches no real queue.
      command:
        - sh
        - -ec
        - |
          name=helm-test/at-$(date +%s)
          belfry create "$name" --when "in 2s" --handler echo
          belfry worker --namespace helm-test &
          tries=0
          until belfry history "$name" | grep SUCCEEDED; do
            tries=$((tries + 1))
            if [ $tries -eq 30 ]; then
              belfry why "$name" || true
              belfry delete "$name"
              exit 1
            fi
            sleep 2
          done
          belfry delete "$name"
          kill $!
          wait $! || true
      env:
        {{- include "belfry.clientEnv" . | nindent 8 }}
      volumeMounts:
        {{- include "belfry.clientMounts" . | nindent 8 }}
  volumes:
    {{- include "belfry.clientVolumes" (list . "test") | nindent 4 }}
