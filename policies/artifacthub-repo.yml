# Artifact Hub shows the ID once the repository has been added there.
repositoryID: REPOSITORY_ID
owners:
  - name: OWNER
    email: OWNER@example.com
