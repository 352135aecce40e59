def test_the_gitlab_recipe_in_the_docs_posts_the_change(repo, gitlab, gitlab_recipe):
    repo.branch({"tune.py": "print('mode old')\n"}, {"tune.py": "print('mode new')\n"})
    assert gitlab_recipe("pull-requests.md", CI_MERGE_REQUEST_DIFF_BASE_SHA=repo.git("rev-parse", "main")) == 0
    assert "old → new" in gitlab.comments[0]["body"]
