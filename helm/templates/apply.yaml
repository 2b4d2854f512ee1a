{{- if .Values.apply.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "belfry.metadata" (list . "apply" "-apply") | nindent 2 }}
data:
  apply.yaml: |
    {{- toYaml (pick .Values.apply "calendars" "queues" "schedules") | nindent 4 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "belfry.metadata" (list . "apply" "-apply") | nindent 2 }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
    # The latest stays, for its log.
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  activeDeadlineSeconds: {{ int .Values.apply.deadlineSeconds }}
  backoffLimit: 3
  podFailurePolicy:
    rules:
      # Trying again mends neither a bad value nor a conflict.
      - action: FailJob
        onExitCodes: {operator: In, values: [2, 4]}
  template:
    metadata:
      labels:
        {{- include "belfry.labels" (list . "apply") | nindent 8 }}
    spec:
      {{- include "belfry.podSpec" (list . .Values.workerDefaults) | nindent 6 }}
      automountServiceAccountToken: false
      restartPolicy: Never
      containers:
        - name: apply
          {{- include "belfry.container" (list . (include "belfry.image" .) .Values.workerDefaults.resources) | nindent 10 }}
          # The nodes may still be starting (5), or yet to read a new token (10) or certificate (12).
          command:
            - sh
            - -c
            - |
              while :; do
                belfry apply -f /etc/belfry/apply/apply.yaml --set {{ .Values.apply.set }}{{ if .Values.apply.prune }} --prune{{ end }}
                code=$?
                case $code in
                  5 | 10 | 12) sleep 3 ;;
                  *) exit $code ;;
                esac
              done
          env:
            {{- include "belfry.clientEnv" . | nindent 12 }}
          volumeMounts:
            {{- include "belfry.clientMounts" . | nindent 12 }}
            - {name: apply, mountPath: /etc/belfry/apply, readOnly: true}
      volumes:
        {{- include "belfry.clientVolumes" (list . "apply") | nindent 8 }}
        - name: apply
          configMap:
            name: {{ include "belfry.name" . }}-apply
{{- end }}
