{{/* The names of the bundled servers, separated by spaces. */}}
{{- define "belfry.zookeeperHosts" -}}
{{- range $i := until (int .Values.zookeeper.bundled.replicas) -}}
{{ if $i }} {{ end }}{{ include "belfry.name" $ }}-zookeeper-{{ $i }}.{{ include "belfry.host" (list $ "-zookeeper") }}
{{- end -}}
{{- end }}

{{- define "belfry.zookeeperServers" -}}
{{ include "belfry.zookeeperHosts" . | replace " " ":2181," }}:2181
{{- end }}

{{- define "belfry.zookeeperConfig" -}}
dataDir=/data
clientPort=2181
clientPortAddress=0.0.0.0
# Sessions end on a tick, and a failover waits for that.
tickTime=500
maxSessionTimeout=60000
initLimit=20
syncLimit=10
autopurge.purgeInterval=1
admin.enableServer=false
{{- if gt (int .Values.zookeeper.bundled.replicas) 1 }}
# A new pod's name may still resolve to the old address when it binds.
electionPortBindRetry=0
{{- range $i, $host := include "belfry.zookeeperHosts" . | splitList " " }}
server.{{ add1 $i }}={{ $host }}:2888:3888
{{- end }}
{{- end }}
{{- end }}
