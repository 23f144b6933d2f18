"""docs/models.md is made from the models' own tables."""

from support import ROOT, CommandTest


class ModelReference(CommandTest):
    def test_the_page_is_up_to_date(self):
        fresh = self.clsas("models", "--markdown").stdout == (ROOT / "docs" / "models.md").read_text()
        self.assertTrue(fresh, "docs/models.md is stale; run: build/bin/clsas models --markdown > docs/models.md")
