# Makes the repository "s", always with the same object IDs. stack/ is its .git/reftable as git 2.56
# writes it, with init.defaultRefFormat=reftable, reftable.blockSize=256 and core.logAllRefUpdates=false.
export GIT_AUTHOR_DATE='1700000000 +0000'
echo first >s/k.cl && commit s "$GIT_AUTHOR_DATE"
seq -f 'create refs/tags/tag-%g HEAD' 20 | git -C s update-ref --stdin
echo second >s/k.cl && commit s "$GIT_AUTHOR_DATE"
git -C s update-ref -d refs/tags/tag-5
