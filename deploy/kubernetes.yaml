# One TicketLock node, which applications reach at ticketlock:5225. Create its secret first:
#   kubectl create secret generic ticketlock --from-literal=auth-tokens="$(openssl rand -hex 32)"
apiVersion: v1
kind: Service
metadata:
  name: ticketlock
spec:
  selector:
    app.kubernetes.io/name: ticketlock
  # After a crash the node is not ready for a while, but acquires should reach it and queue.
  publishNotReadyAddresses: true
  ports:
    - name: locks
      port: 5225
      targetPort: locks
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ticketlock
spec:
  # Never more: independent nodes would each grant the same key. For failover, run a cluster (docs/cluster.md).
  replicas: 1
  serviceName: ticketlock
  selector:
    matchLabels:
      app.kubernetes.io/name: ticketlock
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ticketlock
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "5280"
        prometheus.io/path: /metrics
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: ticketlock
          # Build it from deploy/Dockerfile, push it to your registry, and name it here.
          image: ticketlock:0.1.0
          env:
            - name: TICKETLOCK_AUTH_TOKENS_FILE
              value: /run/ticketlock/auth-tokens
          ports:
            - name: locks
              containerPort: 5225
            - name: admin
              containerPort: 5280
          startupProbe:
            httpGet:
              path: /health/live
              port: admin
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet:
              path: /health/live
              port: admin
            periodSeconds: 10
            timeoutSeconds: 6
          readinessProbe:
            httpGet:
              path: /health/ready
              port: admin
            periodSeconds: 2
          resources:
            requests:
              cpu: 500m
              memory: 512Mi
            limits:
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /var/lib/ticketlock
            - name: secret
              mountPath: /run/ticketlock
              readOnly: true
      volumes:
        - name: secret
          secret:
            secretName: ticketlock
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
